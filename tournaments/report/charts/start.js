/* Draws whichever page the data is for. */
"use strict";
{
  const { runPage, comparePage, auditPage, tunePage } = spar.charts;

  const pages = { run: runPage, compare: comparePage, audit: auditPage, tune: tunePage };
  document.body.append(pages[spar.data.report](spar.data));
}
