// The page of `infinite-world review` holds the review panel alone.

import {$, complain, say} from "./page.js";
import {ReviewPanel} from "./review.js";

new ReviewPanel($("#review"), "review", state => say($("h1"), `Review of ${state.report}`))
  .open()
  .catch(error => complain($("#trouble"), "The review did not load", error));
