/* global runPage, comparePage, auditPage, tunePage */
"use strict";
{
  const pages = { run: runPage, compare: comparePage, audit: auditPage, tune: tunePage };
  document.body.append(pages[spar.data.report](spar.data));
}
