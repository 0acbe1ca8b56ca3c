package aggregates

// NoETag stands for what does not exist. As an If-Match, it saves only something new.
const NoETag = "0"

// Matches reports whether an If-Match lets a change through. The empty one expects nothing, and "*" anything that
// exists. The current ETag counts only if it does.
func Matches(ifMatch, current string, exists bool) bool {
	if !exists {
		return ifMatch == "" || ifMatch == NoETag
	}
	return ifMatch == "" || ifMatch == "*" || ifMatch == current
}
