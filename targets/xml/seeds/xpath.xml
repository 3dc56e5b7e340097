<list select="item[@n &gt; 1 and contains(., &apos;w&apos;)]/text()"><item n="1">one</item><item n="2">two</item></list>
