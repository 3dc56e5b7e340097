// Parses an XML document from memory into a tree.
// ENHANCED also validates it against its DTD, resolves XInclude, and evaluates XPath on it.

#include <libxml/parser.h>
#include <libxml/parserInternals.h>
#include <libxml/xinclude.h>
#include <libxml/xpath.h>
#include <stdint.h>

static void ignore_message(void *context, const char *format, ...) {}

static void ignore_error(void *context, xmlErrorPtr error) {}

// Every external entity, DTD and inclusion comes through here, so no address in the input is ever opened.
static xmlParserInputPtr load_from_memory(const char *url, const char *id, xmlParserCtxtPtr parser) {
  const int wants_declarations = parser->inSubset != 0;
  const char *text = wants_declarations ? "<!ELEMENT part ANY><!ENTITY outer 'text'>"
                                        : "<part xml:id='p'><item n='1'>text</item></part>";
  const int size = xmlStrlen(BAD_CAST text);
  return xmlNewIOInputStream(parser, xmlParserInputBufferCreateMem(text, size, XML_CHAR_ENCODING_NONE),
                             XML_CHAR_ENCODING_NONE);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
  xmlInitParser();
  xmlSetGenericErrorFunc(NULL, ignore_message);
  xmlSetStructuredErrorFunc(NULL, ignore_error);
  xmlSetExternalEntityLoader(load_from_memory);
  return 0;
}

#ifdef ENHANCED
enum { PARSE_OPTIONS = XML_PARSE_NOENT | XML_PARSE_DTDLOAD | XML_PARSE_DTDATTR | XML_PARSE_DTDVALID };
enum { MAX_XPATH_STEPS = 20000 };

static void evaluate(xmlDocPtr document, const xmlChar *expression) {
  xmlXPathContextPtr context = xmlXPathNewContext(document);
#if LIBXML_VERSION >= 20911
  context->opLimit = MAX_XPATH_STEPS;
#endif
  context->node = xmlDocGetRootElement(document);
  xmlXPathFreeObject(xmlXPathEvalExpression(expression, context));
  xmlXPathFreeContext(context);
}

static void query(xmlDocPtr document) {
  xmlXIncludeProcessFlags(document, PARSE_OPTIONS);
  evaluate(document, BAD_CAST "count(//*[@*]) + sum(//@n) + string-length(normalize-space(/))");
  // The root's `select` attribute lets the input write an expression of its own.
  xmlChar *own = xmlGetProp(xmlDocGetRootElement(document), BAD_CAST "select");
  if (own) evaluate(document, own);
  xmlFree(own);
}
#else
enum { PARSE_OPTIONS = 0 };
#endif

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  xmlDocPtr document = xmlReadMemory((const char *)data, (int)size, "/input.xml", NULL, PARSE_OPTIONS);
#ifdef ENHANCED
  if (document) query(document);
#endif
  xmlFreeDoc(document);
  // The last error is global: left alone, it would make one input's edges depend on the input before.
  xmlResetLastError();
  return 0;
}
