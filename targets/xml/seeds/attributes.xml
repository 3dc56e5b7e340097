<item n="1" name='two' xml:lang="en" xml:space="preserve"> </item>
