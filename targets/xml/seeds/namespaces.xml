<a:list xmlns:a="urn:a" xmlns="urn:b"><item a:n="1"/></a:list>
