package erasure

import (
	"bufio"
	"encoding/json"
	"io"
)

// object writes a JSON object too large to hold. After a failure it writes nothing more, so it never looks whole.
type object struct {
	out     *bufio.Writer
	values  *json.Encoder
	opening string
	err     error
}

func newObject(to io.Writer) *object {
	o := &object{out: bufio.NewWriterSize(to, 64<<10), opening: "{\n"}
	o.values = json.NewEncoder(o.out)
	o.values.SetEscapeHTML(false)
	o.values.SetIndent("", "  ")
	return o
}

func (o *object) write(text string) {
	if o.err == nil {
		_, o.err = o.out.WriteString(text)
	}
}

func (o *object) begin(name string) {
	o.write(o.opening + `"` + name + `": `)
	o.opening = ","
}

func member[T any](o *object, name string, value T) {
	o.begin(name)
	if o.err == nil {
		o.err = o.values.Encode(value)
	}
}

func list[T any](o *object, name string, each func(add func(T) error) error) {
	o.begin(name)
	o.write("[")
	separator := ""
	if o.err == nil {
		o.err = each(func(item T) error {
			o.write(separator)
			separator = ","
			return o.values.Encode(item)
		})
	}
	o.write("]\n")
}

func (o *object) end() error {
	o.write("}\n")
	if o.err != nil {
		return o.err
	}
	return o.out.Flush()
}
