<?xml version="1.0" standalone="no"?>
<!DOCTYPE part SYSTEM "part.dtd" [<!ENTITY body SYSTEM "body.xml">]>
<part>&body;</part>
