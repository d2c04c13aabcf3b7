/**
 * @file Adreno ir3: Mesa's listings, decoder output and computerator sources.
 *
 * Any line parses alone, and no rule names an opcode, a digit or one of the components x, y, z and w: the server
 * caches a line's tree under a key in which those are folded.
 */

/// <reference types="tree-sitter-cli/dsl" />
// @ts-check

const NUMBER = /-?(0[xX][0-9a-fA-F]+|\d+(\.\d*)?([eE][+-]?\d+)?)/;

// The entries of the hardware's table of float constants that are written by name.
const NAMED_FLOAT = /-?(nan|inf)|(\d+\/)?(e|pi|log\d+\((e|\d+)\))/;

module.exports = grammar({
  name: 'ir3',

  extras: $ => [/[ \t\f\u00a0\ufeff]/, $.comment],

  rules: {
    source_file: $ => seq(repeat($._item), repeat($.block)),

    // Nesting keeps an editor's reparse short, and gives it something to fold.
    block: $ => prec.right(seq(choice($.label, $.heading), repeat($._item))),

    _item: $ => choice($.instruction, $.directive, $.frame, $.text, /[\r\n]+/),

    label: _ => /[A-Za-z_][\w.]*:/,

    heading: _ => /Native code[^\r\n]*/,

    // What a tool prints in front of a line: a log prefix, or an instruction's index and encoding.
    frame: _ => token(choice(/MESA: [a-z]+:/, /(:\d+:\d+:\d+|\d+)\[[0-9a-fx]+_[0-9a-fx]+\]/)),

    // Anything else in a log, such as NIR and statistics.
    text: _ => choice(
      token(prec(-1, /[^\s;(][^\r\n;]*/)),
      token(prec(1, /SIMD\d+|Stats:|(decl_\w+|impl|con|div|block|if|loop|break|continue) [^\r\n]*/)),
    ),

    comment: _ => /;[^\r\n]*/,

    directive: $ => prec.right(seq(
      $.directive_name,
      repeat(choice($.register, $.constant, $.number, alias($._word, $.name), '(', ')', ',', '=')),
    )),

    directive_name: _ => /@\w+/,

    instruction: $ => prec.right(seq(
      repeat($.flag),
      alias($._word, $.opcode),
      optional(seq($.operand, repeat(seq(',', $.operand)))),
    )),

    operand: $ => prec.right(seq(
      repeat(choice(alias($.flag, $.modifier), '!')),
      choice(
        seq($.register, optional(seq('+', $.number))),
        $.constant,
        $.relative,
        $.address,
        $.number,
        $.immediate,
        $.resource,
        $.target,
      ),
    )),

    relative: $ => seq(alias(/h?[rc]</, $.file), $.register, repeat(choice('+', '-', $.number)), '>'),

    address: $ => seq(
      choice(alias(/[cglp]\[/, $.space), '['),
      repeat(choice($.register, $.constant, $.number, '+', '-', '<<', '(', ')')),
      ']',
    ),

    target: $ => seq('#', choice(alias($._word, $.name), $.number)),

    register: _ => token(prec(1, /(h?r|rt|a|u?p)\d+\.[xyzw]/)),

    constant: _ => token(prec(1, /h?c\d+\.[xyzw]/)),

    resource: _ => /[st]#\d+/,

    immediate: _ => token(seq(/h?\(/, choice(NUMBER, NAMED_FLOAT), ')')),

    number: _ => NUMBER,

    flag: _ => /\([a-z]\w*\)/,

    _word: _ => /[A-Za-z_][\w.]*/,
  },
});
