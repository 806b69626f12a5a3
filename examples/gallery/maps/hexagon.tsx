<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="hexagon" tilewidth="64" tileheight="80" tilecount="7" columns="7">
 <image source="hexagon.png" width="448" height="80"/>
 <tile id="0" type="water">
  <animation><frame tileid="0" duration="600"/><frame tileid="1" duration="600"/></animation>
 </tile>
 <tile id="2" type="sand"/>
 <tile id="3" type="grass"/>
 <tile id="4" type="grass"/>
</tileset>
