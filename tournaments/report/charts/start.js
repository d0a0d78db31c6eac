/* Draws whichever page the data is for: `runPage` for "run", and so on. */
"use strict";
document.body.append(spar.charts[`${spar.data.report}Page`](spar.data));
