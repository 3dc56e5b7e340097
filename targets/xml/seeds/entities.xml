<!DOCTYPE text [<!ENTITY word "seed"><!ENTITY % more "<!ENTITY two &#39;&word;s&#39;>">%more;]>
<text>&word; &two;</text>
