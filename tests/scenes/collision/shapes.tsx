<?xml version="1.0" encoding="UTF-8"?>
<tileset name="shapes" tilewidth="16" tileheight="16">
 <image source="tiles.png" width="48" height="48"/>
 <tile id="0" type="Solid"/>
 <tile id="1" type="OneWay"/>
 <tile id="2" type="slope_up"/>
 <tile id="3">
  <properties>
   <property name="slope_left" type="float" value="0"/>
   <property name="slope_right" type="float" value="0.5"/>
  </properties>
 </tile>
 <tile id="4" type="hook">
  <objectgroup>
   <object id="1" x="1" y="0"><polygon points="0,0 4,0 4,10 11,10 11,14 0,14"/></object>
  </objectgroup>
 </tile>
 <tile id="5">
  <objectgroup>
   <object id="1" x="0" y="-40" width="16" height="4" type="one_way"/>
   <object id="2" x="0" y="8" width="16" height="8"><ellipse/></object>
  </objectgroup>
 </tile>
 <tile id="6">
  <properties><property name="solid" type="bool" value="false"/></properties>
  <objectgroup><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="7">
  <objectgroup><object id="1" x="0" y="16"><polyline points="0,0 8,-8 16,0"/></object></objectgroup>
 </tile>
 <tile id="8">
  <properties><property name="hot" type="bool" value="true"/></properties>
 </tile>
</tileset>
