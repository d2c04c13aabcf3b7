/**
 * @file AMDGPU assembly as llvm-mc reads it, and the listings of llvm-objdump and ACO.
 *
 * Every line parses alone, and no rule names a particular digit or opcode: the server parses
 * one line for all lines that differ only in their numbers.
 */

/// <reference types="tree-sitter-cli/dsl" />
// @ts-check

// `\arg`, `\@`, `\+` and `\()` may stand anywhere in a word of a macro's body.
const SUBSTITUTION = String.raw`\\([A-Za-z0-9_@+]|\(\))`;
const WORD_TAIL = String.raw`([A-Za-z0-9_.$?@]|${SUBSTITUTION})*`;
const STRING = String.raw`"([^"\\\n]|\\.)*"`;

/** Binary operators, loosest first. Unlike in C, `&` and `|` bind tighter than `+`. */
const BINARY_OPERATORS = [
  ['||'],
  ['&&'],
  ['==', '!=', '<>', '<', '<=', '>', '>='],
  ['+', '-'],
  ['|', '!', '^', '&'],
  ['*', '/', '%', '<<', '>>'],
];
const UNARY = BINARY_OPERATORS.length + 1;

/** @param {string[]} tokens */
const oneOf = tokens => tokens.length > 1 ? choice(...tokens) : tokens[0];

module.exports = grammar({
  name: 'amdgpu',

  extras: $ => [/[ \t\r\f]/, $.comment],

  rules: {
    source_file: $ => seq(
      repeat($._line),
      optional(choice($._statement, seq(repeat($.block), alias($._last_block, $.block)))),
    ),

    block: $ => seq($.label, repeat($._line)),
    _last_block: $ => seq($.label, repeat($._line), optional($._statement)),
    _line: $ => seq(optional($._statement), '\n'),

    _statement: $ => choice(
      $.instruction,
      $.dual_instruction,
      $.directive,
      $.assignment,
      $.metadata,
      $.listing_note,
    ),

    // A macro call looks like an instruction, or like a directive if its name starts with a dot.
    instruction: $ => seq($.mnemonic, optional($._angle_string), repeat(choice($._operand, $._comma))),
    dual_instruction: $ => seq($.instruction, '::', $.instruction),
    directive: $ => seq($.directive_name, optional($._angle_string), repeat(choice($._argument, $._comma))),
    // `<text>` is an argument under `.altmacro`. After a value, `<` compares.
    _comma: $ => seq(',', optional($._angle_string)),
    _angle_string: $ => alias(/<([^>!\n]|!.)*>/, $.string),
    assignment: $ => seq(
      choice(alias($.mnemonic, $.identifier), alias($.directive_name, $.identifier)),
      '=',
      $._expression,
    ),

    metadata: $ => seq(
      alias($._metadata_start, $.directive_name),
      optional(seq(repeat($.metadata_text), alias($._metadata_end, $.directive_name))),
    ),

    _operand: $ => choice($._register_operand, $._argument),
    _argument: $ => choice($._value, $.register_range, $.modifier, $.keyword_argument, $.structure),
    _value: $ => prec(-1, $._expression),

    // Registers stay out of expressions: `v1 -v2` is two operands, and in `v[a1+1]` a1 is a symbol.
    _register_operand: $ => choice($.register, $.absolute, alias($._negated, $.unary_expression)),
    _negated: $ => seq(alias('-', $.operator), choice($.register, $.register_range, $.absolute)),
    absolute: $ => seq('|', choice($.register, $.register_range, $._primary), '|'),
    register_range: $ => seq(
      $._register_file,
      $._expression,
      optional(seq(':', $._expression)),
      choice(']', $._half_bracket),
    ),

    modifier: $ => seq($.identifier, ':', $._value),
    keyword_argument: $ =>
      prec.right(seq($.identifier, '=', optional(choice($._value, $.register, $.register_range, $._angle_string)))),
    structure: $ => seq('{', repeat(choice($.modifier, ',')), '}'),

    _expression: $ => choice($._primary, $.binary_expression),
    _primary: $ => choice(
      $.number,
      $.float,
      $.character,
      $.string,
      $.local_label,
      prec(-1, $.identifier),
      $.call,
      $.list,
      $.parenthesized,
      $.unary_expression,
    ),
    call: $ => seq($.identifier, '(', optional($._elements), ')'),
    list: $ => seq('[', optional($._elements), ']'),
    _elements: $ => seq($._element, repeat(seq(',', $._element))),
    _element: $ => choice($._expression, $._register_operand, $.register_range),
    parenthesized: $ => seq('(', $._expression, ')'),
    // `%` evaluates a macro argument under `.altmacro`.
    unary_expression: $ => prec(UNARY, seq(alias(choice('-', '+', '~', '!', '%'), $.operator), $._primary)),
    binary_expression: $ => choice(...BINARY_OPERATORS.map((operators, level) =>
      prec.left(level + 1, seq($._expression, alias(oneOf(operators), $.operator), $._expression)))),

    // Of two tokens that match the same text, the earlier wins.
    register: _ => /(v|s|a|acc|ttmp)[0-9]+(\.[lh])?/,
    _register_file: _ => /(v|s|a|acc|ttmp)[ \t]*\[/,
    _half_bracket: _ => /\]\.[lh]/,

    local_label: _ => /[0-9]+[bf]/,
    float: _ => token(choice(
      /([0-9]+\.[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?/,
      /[0-9]+[eE][+-]?[0-9]+/,
      /[0-9]+[xX][0-9a-fA-F]*(\.[0-9a-fA-F]*)?[pP][+-]?[0-9]+/,
    )),
    // Any radix and suffix, and the `2D_ARRAY` of `dim:`.
    number: _ => new RegExp(`[0-9]([A-Za-z0-9_]|${SUBSTITUTION})*`),
    character: _ => /'([^'\\\n]|\\.)+'/,
    string: _ => new RegExp(STRING),

    // The colon is part of the token, so that one token of lookahead ends a block.
    label: _ => token(choice(
      new RegExp(String.raw`([A-Za-z0-9_.$]|${SUBSTITUTION})${WORD_TAIL}[ \t]*:`),
      new RegExp(String.raw`${STRING}[ \t]*:`),
      /([0-9a-fA-F]+ )?<[^\n]*>:/,
    )),
    _metadata_start: _ => /\.(amdgpu_metadata|amd_amdgpu_hsa_metadata|amdgpu_pal_metadata)/,
    _metadata_end: _ => token(prec(2, /\n+[ \t]*\.end_amd[a-z_]+/)),
    metadata_text: _ => token(prec(1, /\n+[^\n]+/)),
    directive_name: _ => new RegExp(String.raw`\.${WORD_TAIL}`),
    mnemonic: _ => new RegExp(`([A-Za-z_$]|${SUBSTITUTION})${WORD_TAIL}`),
    identifier: _ => new RegExp(`([A-Za-z_.$@]|${SUBSTITUTION})${WORD_TAIL}`),

    listing_note: _ => token(choice(/\([^\n;]*\)/, '<unknown>', /Disassembly of section[^\n]*/, /[^\s:;]+:\tfile format [^\n]*/)),

    comment: _ => token(choice(/(;|\/\/|#)[^\n]*/, /\/\*[^*]*\*+([^/*][^*]*\*+)*\//)),
  },
});
