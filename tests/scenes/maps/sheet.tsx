<?xml version="1.0" encoding="UTF-8"?>
<tileset name="sheet" tilewidth="8" tileheight="8">
 <image source="sheet.png" width="32" height="8"/>
 <tile id="3" type="crate">
  <properties>
   <property name="weight" type="int" value="3"/>
   <property name="solid" type="bool" value="true"/>
  </properties>
  <objectgroup>
   <object id="1" x="0" y="8"><polygon points="0,0 8,-8 8,0"/></object>
  </objectgroup>
 </tile>
</tileset>
