<?style sheet="s"?><!-- note --><text><![CDATA[1 < 2]]></text>
