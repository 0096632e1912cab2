<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="wide" tilewidth="32" tileheight="32" tilecount="320" columns="40">
 <image source="../art/wide.png" width="1280" height="256"/>
</tileset>
