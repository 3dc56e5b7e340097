<?xml version="1.0"?>
<list><item>one</item><item/></list>
