<!DOCTYPE list [
<!ELEMENT list (item+, end?)>
<!ELEMENT item (#PCDATA)>
<!ELEMENT end EMPTY>
<!ATTLIST item id ID #REQUIRED kind (a|b) "a">
]>
<list><item id="i">one</item><end/></list>
