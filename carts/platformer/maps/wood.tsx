<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="wood" tilewidth="16" tileheight="16" tilecount="768" columns="32">
 <image source="../art/wood-tiles.png" width="512" height="384"/>
 <tile id="0">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="1">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="2">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="3">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="4">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="5">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="6">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="7">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="8">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="9">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="10">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="11">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="12">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="13">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="14">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="15">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="32">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="33">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="34">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="35">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="36">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="37">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="38">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="39">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="40">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="41">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="42">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="43">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="44">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="45">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="46">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="47">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="64">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="65">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="66">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="67">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="68">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="69">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="70">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="71">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="72">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="73">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="74">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="75">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="76">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="77">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="78">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="79" probability="0.1">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="96" probability="0.1">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="97">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="98">
  <properties>
   <property name="platform" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="99">
  <properties>
   <property name="platform" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="100">
  <properties>
   <property name="platform" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="101">
  <properties>
   <property name="thorns" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="102">
  <properties>
   <property name="ice" type="bool" value="true"/>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="104">
  <properties>
   <property name="spark" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="104" duration="300"/>
   <frame tileid="105" duration="100"/>
   <frame tileid="106" duration="100"/>
   <frame tileid="107" duration="100"/>
  </animation>
 </tile>
 <tile id="108">
  <properties>
   <property name="water" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="108" duration="150"/>
   <frame tileid="109" duration="150"/>
   <frame tileid="110" duration="150"/>
   <frame tileid="111" duration="150"/>
  </animation>
 </tile>
 <tile id="128">
  <properties>
   <property name="water" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="129">
  <animation>
   <frame tileid="129" duration="100"/>
   <frame tileid="130" duration="100"/>
   <frame tileid="131" duration="100"/>
   <frame tileid="132" duration="100"/>
  </animation>
 </tile>
 <tile id="133">
  <animation>
   <frame tileid="133" duration="300"/>
   <frame tileid="134" duration="300"/>
   <frame tileid="135" duration="300"/>
   <frame tileid="136" duration="300"/>
  </animation>
 </tile>
 <wangsets>
  <wangset name="Ground" type="mixed" tile="-1">
   <wangcolor name="Rock" color="#ff8000" tile="-1" probability="1"/>
   <wangtile tileid="0" wangid="0,0,1,1,1,1,1,0"/>
   <wangtile tileid="1" wangid="0,0,1,0,1,1,1,0"/>
   <wangtile tileid="2" wangid="0,0,1,1,1,0,1,0"/>
   <wangtile tileid="3" wangid="0,0,0,0,1,1,1,0"/>
   <wangtile tileid="4" wangid="0,0,1,0,1,0,1,0"/>
   <wangtile tileid="5" wangid="0,0,1,1,1,0,0,0"/>
   <wangtile tileid="6" wangid="0,0,0,0,1,0,1,0"/>
   <wangtile tileid="7" wangid="0,0,1,0,0,0,1,0"/>
   <wangtile tileid="8" wangid="0,0,1,0,1,0,0,0"/>
   <wangtile tileid="9" wangid="0,0,0,0,0,0,1,0"/>
   <wangtile tileid="10" wangid="0,0,0,0,1,0,0,0"/>
   <wangtile tileid="11" wangid="0,0,1,0,0,0,0,0"/>
   <wangtile tileid="13" wangid="1,1,1,1,1,1,1,1"/>
   <wangtile tileid="14" wangid="1,0,1,1,1,1,1,1"/>
   <wangtile tileid="15" wangid="1,1,1,0,1,1,1,1"/>
   <wangtile tileid="32" wangid="1,1,1,1,1,0,1,1"/>
   <wangtile tileid="33" wangid="1,1,1,1,1,1,1,0"/>
   <wangtile tileid="34" wangid="1,0,1,0,1,1,1,1"/>
   <wangtile tileid="35" wangid="1,0,1,1,1,0,1,1"/>
   <wangtile tileid="36" wangid="1,0,1,1,1,1,1,0"/>
   <wangtile tileid="37" wangid="1,1,1,0,1,0,1,1"/>
   <wangtile tileid="38" wangid="1,1,1,0,1,1,1,0"/>
   <wangtile tileid="39" wangid="1,1,1,1,1,0,1,0"/>
   <wangtile tileid="40" wangid="1,0,0,0,1,1,1,1"/>
   <wangtile tileid="41" wangid="1,0,1,0,1,0,1,1"/>
   <wangtile tileid="42" wangid="1,0,1,0,1,1,1,0"/>
   <wangtile tileid="43" wangid="1,0,1,1,1,0,1,0"/>
   <wangtile tileid="44" wangid="1,1,1,0,0,0,1,1"/>
   <wangtile tileid="45" wangid="1,1,1,0,1,0,1,0"/>
   <wangtile tileid="46" wangid="1,1,1,1,1,0,0,0"/>
   <wangtile tileid="47" wangid="1,0,0,0,1,0,1,1"/>
   <wangtile tileid="64" wangid="1,0,0,0,1,1,1,0"/>
   <wangtile tileid="65" wangid="1,0,1,0,0,0,1,1"/>
   <wangtile tileid="66" wangid="1,0,1,0,1,0,1,0"/>
   <wangtile tileid="67" wangid="1,0,1,1,1,0,0,0"/>
   <wangtile tileid="68" wangid="1,1,1,0,0,0,1,0"/>
   <wangtile tileid="69" wangid="1,1,1,0,1,0,0,0"/>
   <wangtile tileid="70" wangid="1,0,0,0,0,0,1,1"/>
   <wangtile tileid="71" wangid="1,0,0,0,1,0,1,0"/>
   <wangtile tileid="72" wangid="1,0,1,0,0,0,1,0"/>
   <wangtile tileid="73" wangid="1,0,1,0,1,0,0,0"/>
   <wangtile tileid="74" wangid="1,1,1,0,0,0,0,0"/>
   <wangtile tileid="75" wangid="1,0,0,0,0,0,1,0"/>
   <wangtile tileid="76" wangid="1,0,0,0,1,0,0,0"/>
   <wangtile tileid="77" wangid="1,0,1,0,0,0,0,0"/>
   <wangtile tileid="78" wangid="1,0,0,0,0,0,0,0"/>
   <wangtile tileid="79" wangid="1,1,1,1,1,1,1,1"/>
   <wangtile tileid="96" wangid="1,1,1,1,1,1,1,1"/>
   <wangtile tileid="97" wangid="0,0,1,1,1,1,1,0"/>
  </wangset>
 </wangsets>
</tileset>
