<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="large" tilewidth="32" tileheight="32" tilecount="6" columns="3">
 <image source="../art/large.png" width="96" height="64"/>
</tileset>
