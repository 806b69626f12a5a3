<?xml version='1.0' encoding='UTF-8'?>
<tileset version="1.10" name="props" tilewidth="72" tileheight="88" tilecount="3" columns="0" objectalignment="bottom">
 <tile id="0">
  <image source="../art/tree.png" width="72" height="88" />
 </tile>
 <tile id="1">
  <image source="../art/cottage.png" width="64" height="56" />
 </tile>
 <tile id="2">
  <image source="../art/bush.png" width="36" height="16" />
 </tile>
</tileset>