package api

// Paging selects a part of a list.
type Paging struct {
	// Limit is at most 1000. Zero means 50.
	Limit int `query:"limit"`
	// Cursor is the Next of the page before.
	Cursor string `query:"cursor"`
}

// Page is a part of a list.
type Page[T any] struct {
	Items []T `json:"items"`
	// Next is empty on the last page. A page that has one may hold fewer items than the limit.
	Next string `json:"next,omitempty"`
	// Total counts the items of all pages, if [Search.Total] asked for it.
	Total *int `json:"total,omitempty"`
}

// BulkResult is what became of one id of a bulk command.
type BulkResult struct {
	ID     string `json:"id"`
	OK     bool   `json:"ok"`
	Code   Code   `json:"code,omitempty"`
	Detail string `json:"detail,omitempty"`
}
