(comment) @comment
(frame) @comment
(heading) @markup.heading

(label) @label
(target) @label

(directive_name) @keyword.directive
(directive (name) @property)

(opcode) @function
(flag) @attribute
(modifier) @keyword.modifier

; The two flags that wait stand out from the rest.
((flag) @keyword
  (#any-of? @keyword "(ss)" "(sy)"))

(register) @variable
(file) @variable
(constant) @constant
(resource) @constant.builtin
(space) @type

(number) @number
(immediate) @number

["+" "-" "<<" "!" "="] @operator
["(" ")" "[" "]" ">"] @punctuation.bracket
"," @punctuation.delimiter
