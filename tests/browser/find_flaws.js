// Runs in a page of the book, and lists what a reader would find broken there.
async () => {
  await window.MathJax?.startup?.promise;
  const article = document.querySelector("article.bd-article");
  const all = (selector) => [...article.querySelectorAll(selector)];
  const flaws = [];
  const report = (kind, detail) => flaws.push(`${kind}: ${detail.trim().slice(0, 120)}`);

  // Open the solutions, so that they are measured too.
  all("details").forEach((box) => (box.open = true));

  // MathJax does not call an unknown macro an error: it prints the name in red.
  for (const error of all('merror, mtext[mathcolor="red"]')) {
    report("MathJax error", error.textContent);
  }
  for (const math of all(".math:not(:has(mjx-container))")) report("not typeset", math.textContent);

  const prose = article.cloneNode(true);
  prose.querySelectorAll("pre, code, .math, mjx-container, script, style").forEach((e) => e.remove());
  const markup = /.*(:::|```|\{[a-z]+([:-][a-z]+)*\}|:(label|class|nonumber):|\$.+\$|\\[a-z]{2}).*/g;
  for (const [line] of prose.textContent.matchAll(markup)) report("raw markup", line);

  for (const image of all("img")) {
    await image.decode().catch(() => report("broken image", image.src));
    // Given no alt text, Sphinx uses the file's name.
    if (!image.alt.trim() || /\.(png|svg|jpe?g)$/.test(image.alt)) report("no alt text", image.src);
  }

  // Tables are fitted to their boxes a frame after those change.
  for (let i = 0; i < 2; i++) await new Promise(requestAnimationFrame);
  for (const box of all(".pst-scrollable-table-container, .cell_output pre")) {
    if (box.scrollWidth > box.clientWidth + 1) report("cut off", box.textContent);
  }

  const size = (element) => parseFloat(getComputedStyle(element).fontSize);
  for (const formula of all("div.math > mjx-container")) {
    if (size(formula) < size(article)) report("small formula", formula.textContent);
  }

  const main = article.closest(".bd-article-container");
  const excess = Math.max(...[document.documentElement, main].map((e) => e.scrollWidth - e.clientWidth));
  if (excess > 1) report("wider than the screen", `by ${excess} px`);
  return flaws;
}
