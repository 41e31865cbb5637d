/** A spreadsheet's errors, such as `#N/A` and `#DIV/0!`, start like comments. */
const MAY_BE_COMMENT = /^\s*(#(?!N\/A|[A-Z/\d]+[!?])|%+(\s|$)|\/\/)/;
const COMMENT = /^\s*(#+|%+|\/\/+)(\s|$)/;

/** Whether a line, or its first cell, starts with the sign of a comment and a space. */
export function looksLikeComment(text: string): boolean {
  return COMMENT.test(text);
}

/** Without the space it could be a cell too, such as `#ff8800`. */
export function mayBeComment(text: string): boolean {
  return MAY_BE_COMMENT.test(text);
}

export function isCommentSign(cell: string): boolean {
  return cell.replace(COMMENT, '') === '';
}
