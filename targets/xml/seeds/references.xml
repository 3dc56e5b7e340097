<text n="&lt;&#49;">&amp;&quot;&#x41;&#233;</text>
