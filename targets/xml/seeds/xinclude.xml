<list xmlns:xi="http://www.w3.org/2001/XInclude"><xi:include href="part.xml" xpointer="p"><xi:fallback/></xi:include></list>
