/**
 * @file NVIDIA SASS: cuobjdump and nvdisasm listings, CuAssembler, maxas and turingas sources, and Mesa's NAK listings.
 *
 * Every line parses alone, and no rule names an opcode or a particular digit: the server caches lines by shape.
 */

/// <reference types="tree-sitter-cli/dsl" />
// @ts-check

/** @param {RuleOrLiteral} rule */
const commaSeparated = (rule) => seq(rule, repeat(seq(',', rule)));

module.exports = grammar({
  name: 'nvsass',

  extras: ($) => [/[ \t\f\uFEFF]/, $.comment],

  rules: {
    // The last line may lack its newline, so the last block has a rule of its own.
    source_file: ($) =>
      seq(
        repeat($._line),
        optional(choice($._statement, seq(repeat($.block), choice($.block, alias($._last_block, $.block))))),
      ),

    block: ($) => seq($._block_start, repeat($._line)),
    _last_block: ($) => seq($._block_start, repeat($._line), $._statement),
    _block_start: ($) => choice($.label, $.function_header, $.block_header),

    _line: ($) => seq(optional($._statement), /\r\n?|\n/),

    _statement: ($) =>
      choice(
        $.instruction,
        $.directive,
        $.heading,
        $.block_footer,
        $.tag,
        $.embedded_code,
        $.comment_block,
        $.register_mapping,
        $.definition,
      ),

    label: (_) => /[A-Za-z_.$][A-Za-z0-9_.$#]*:/,
    function_header: (_) => token(prec(1, /Function[ \t]*:[^\r\n]*/)),

    // NAK: `block.u 2 L7 [0, 1] -> {` and `} -> [3]`.
    block_header: ($) =>
      seq(token(prec(1, /block(\.u)?[ \t]/)), $.number, $.identifier, $._block_list, '->', '{'),
    block_footer: ($) => seq('}', '->', $._block_list),
    _block_list: ($) => seq('[', optional(commaSeparated($.number)), ']'),

    instruction: ($) =>
      seq(
        optional($.control),
        optional('{'),
        optional($.guard),
        optional($.destinations),
        $.mnemonic,
        repeat($.modifier),
        optional(commaSeparated($.operand)),
        optional(';'),
        optional('}'),
        optional(alias($._nak_control, $.control)),
      ),

    control: (_) =>
      token(prec(1, choice(/\[[A-Za-z0-9-]+(:[A-Za-z0-9-]+)+\]/, /[A-Za-z0-9-]+(:[A-Za-z0-9-]){4}/))),
    _nak_control: (_) => token(prec(1, /\/\/[ \t]*(delay=|wt=|rd:|wr:)[^\r\n]*/)),

    guard: (_) => /@!?[A-Za-z_][A-Za-z0-9_]*/,
    destinations: ($) => seq(repeat1($.register), '='),

    // Before `mnemonic` and `identifier`, so that it wins a tie.
    register: (_) =>
      token(
        choice(
          /U?R([0-9]+|Z)/,
          /U?P([0-9]+|T|R)/,
          /B[0-9]+/,
          /(u?[rp]|[bc])[0-9]+(\.\.[0-9]+)?/,
          /u?(rZ|pT|pF)/,
          'null',
        ),
      ),
    special_register: (_) => /SR_[A-Za-z0-9_.]+|SRZ/,
    scoreboard: (_) => /(SB|gsb)[0-9]+/,

    mnemonic: (_) => /[A-Za-z][A-Za-z0-9_]*/,
    modifier: (_) => /\.+[A-Za-z0-9_]+/,

    operand: ($) => repeat1(choice($._term, $.set, $.annotation)),
    _term: ($) =>
      choice(
        seq(
          choice($.register, $.identifier, $.number, $.brackets, $.parentheses, '|'),
          repeat($.modifier),
        ),
        $.special_register,
        $.scoreboard,
        $.reference,
        $.expression,
        '+',
        '-',
        '*',
        '!',
        '~',
      ),
    brackets: ($) => seq('[', repeat(choice($._term, ',')), ']'),
    parentheses: ($) => seq('(', repeat(choice($._term, ',')), ')'),
    // `DEPBAR {1,2}`, or Python that turingas evaluates.
    set: (_) => /\{[^{}\r\n]*\}/,

    identifier: (_) => /[A-Za-z_$][A-Za-z0-9_$]*/,
    number: (_) =>
      token(choice(/[0-9][A-Za-z0-9_]*/, /[0-9]+\.[0-9]*/, /[0-9]+(\.[0-9]+)?[eE][-+]?[0-9]+/)),
    reference: (_) => /(`|[0-9]+@[a-z]+)\([^;,"\r\n]*\)/,
    // maxas constant expressions: `4x<16*64>`.
    expression: (_) => /[0-9]+x<[^>\r\n]*>/,
    annotation: (_) => /\(\*"[^"\r\n]*"\*\)/,

    directive: ($) => seq($.directive_name, optional($.arguments)),
    directive_name: (_) => /\.[A-Za-z_][A-Za-z0-9_]*/,
    arguments: (_) => /[^ \t\r\n\/]([^\r\n\/]|\/[^\r\n\/*])*/,

    // What the tools print around the code.
    heading: (_) =>
      token(
        choice(
          /code for [^\r\n]*/,
          /(arch|code version|producer|host|compile_size|identifier) = [^\r\n]*/,
          /[A-Z][A-Za-z]*( [A-Za-z_\/]+)+:[^\r\n]*/,
          /====+|\.\.\.\.+/,
        ),
      ),

    tag: (_) => /<\/?[A-Za-z_][^>\r\n]*>/,
    embedded_code: (_) =>
      token(
        choice(
          /<(CODE|code)[0-9]*>([^<]|<[^\/]|<\/[^Cc])*<\/(CODE|code)[0-9]*>/,
          /\[\+([^+]|\++[^+\]])*\++\]/,
          /\[-[ \t\r\n]([^-]|-+[^-\]])*-+\]/,
        ),
      ),
    comment_block: (_) => /<COMMENT>([^<]|<[^\/]|<\/[^C])*<\/COMMENT>/,

    // `0-3, 8 : a<0-3>, b`
    register_mapping: ($) =>
      seq(commaSeparated($.number_range), $.mapping_kind, commaSeparated($.name_pattern)),
    number_range: (_) => /[0-9]+([ \t]*-[ \t]*[0-9]+)?/,
    mapping_kind: (_) => /[:~=]/,
    name_pattern: (_) => /[A-Za-z0-9_]+(<[^>\r\n]*>[A-Za-z0-9_]*)?(\[[0-9]+\])?/,

    // A maxas constant (`name : c[0x0][0x8]`) or a turingas parameter (`name, 8`).
    definition: (_) =>
      /[A-Za-z_][A-Za-z0-9_]*(\[[0-9]+\])?([ \t]+:|:[ \t]*(c\[|[0-9(])|[ \t]*,)[^\r\n#]*/,

    comment: (_) => token(choice(/(\/\/|#)[^\r\n]*/, /\/\*([^*]|\*+[^*\/])*\*+\//)),
  },
});
