<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="keyed" tilewidth="16" tileheight="16" spacing="2" margin="3" tilecount="6" columns="3">
 <image source="../art/keyed.png" trans="ff00ff" width="58" height="40"/>
</tileset>
