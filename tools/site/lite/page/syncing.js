// Brings the document in this tab and its stored file into step, and loses the writing of neither.

import { isNotebook, nameOf } from "./jupyter.js";
import { isSameWriting, merged, showCells, showText } from "./merging.js";
import { afterNewMoves } from "./moves.js";
import { dateOf, freePath, storedFile } from "./storage.js";

export class Syncer {
  #contents;
  #context;
  #saveWithJupyter;
  #format;
  // The file's content and date when this tab last read or wrote it.
  #base;

  constructor(contents, context) {
    this.#contents = contents;
    this.#context = context;
    this.#saveWithJupyter = context.save.bind(context);
    this.#format = context.model.cells ? "json" : "text";
    this.#base = { content: this.#onScreen(), date: context.contentsModel.last_modified };
  }

  hasUnsavedWriting() {
    return !isSameWriting(this.#onScreen(), this.#base.content);
  }

  async hasUnseenWriting() {
    const file = await this.#findFile();
    return Boolean(file) && !isSameWriting(file.content, this.#base.content);
  }

  // Call it under the lock. It returns what became of the file, as outcomes.js words it.
  async sync(isAskedFor) {
    const file = await this.#findFile();
    if (!file) {
      // The reader chose to delete it, and new outputs are no reason to undo that.
      if (!isAskedFor && !this.hasUnsavedWriting()) return { kind: "deleted" };
      await this.#restore();
      return { kind: "restored", path: this.#context.path };
    }
    if (!this.#takeIn(file)) {
      const other = this.#context.path;
      await this.#writeAs(await freePath(this.#contents, other));
      return { kind: "copied", path: this.#context.path, other };
    }
    if (isAskedFor || this.#context.model.dirty || this.hasUnsavedWriting()) await this.#write();
    return { kind: "saved" };
  }

  #onScreen() {
    const { model } = this.#context;
    return this.#format === "json" ? model.toJSON() : model.toString();
  }

  // Follows the file to where it is now. Returns it, or nothing if it has been deleted.
  async #findFile() {
    const path = await afterNewMoves(this.#context.path);
    this.#moveTo(path);
    if ((await dateOf(this.#contents, path)) === this.#base.date) return this.#base;
    return storedFile(this.#contents, path, this.#format);
  }

  // Jupyter's title, session and address all follow this signal.
  #moveTo(path) {
    const { path: former, contentsModel } = this.#context;
    if (path === former) return;
    const newValue = { ...contentsModel, path, name: nameOf(path) };
    this.#contents.fileChanged.emit({ type: "rename", oldValue: { path: former }, newValue });
  }

  // Shows what another tab has stored, unless that would replace unsaved writing.
  #takeIn(file) {
    const { model } = this.#context;
    const wasDirty = model.dirty;
    const isKnown = [this.#base.content, this.#onScreen()].some((content) =>
      isSameWriting(content, file.content),
    );
    if (!isKnown && !this.#show(file.content)) return false;
    this.#base = file;
    model.dirty = wasDirty;
    return true;
  }

  #show(content) {
    const { model } = this.#context;
    const isReadable = this.#format === "json" ? isNotebook(content) : content !== undefined;
    const cells = merged(this.#base.content, this.#onScreen(), content);
    if (cells) showCells(model.sharedModel, cells);
    else if (!isReadable || this.hasUnsavedWriting()) return false;
    else if (this.#format === "json") model.fromJSON(content);
    else showText(model.sharedModel, content);
    return true;
  }

  async #write() {
    const context = this.#context;
    const content = this.#onScreen();
    // Jupyter would ask about a newer file, or tell of a failure, in a dialog. That takes the
    // keys of a reader who is typing, and the next space answers it.
    context.lastModifiedCheckMargin = Infinity;
    context._handleError = () => {};
    await this.#saveWithJupyter().finally(() => delete context._handleError);
    this.#base = { content, date: context.contentsModel.last_modified };
  }

  // The file comes first, so that a failure leaves the tab at an address that can be opened.
  async #writeAs(path) {
    const content = this.#onScreen();
    const file = await this.#contents.save(path, { format: this.#format, content });
    this.#base = { content, date: file.last_modified };
    this.#moveTo(path);
    await this.#write();
  }

  async #restore() {
    const { path } = this.#context;
    const isPublished = await dateOf(this.#contents, path);
    await this.#writeAs(isPublished ? path : await freePath(this.#contents, path));
  }
}
