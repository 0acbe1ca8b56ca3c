package console

import (
	"net/url"

	"github.com/flowledger/flowledger/api"
)

// deliveryList is what the template "deliveries" shows. Its forms post action=retry and a delivery to Here.
type deliveryList struct {
	Rows  []deliveryRow
	Total api.DeliveryTotal
	Tabs  []deliveryTab
	// Here, First and Next are addresses: of this page of the list, and of the others, if there are any.
	Here, First, Next string
	// Live means that the page may ask for itself again, as the answer to a form may not.
	Live bool
}

type deliveryRow struct {
	api.NoticeDelivery
	What  phrase
	Badge badge
}

type deliveryTab struct {
	Address string
	Label   phrase
	Current bool
}

var deliveryBadges = map[api.DeliveryStatus]badge{
	api.DeliveryPending:   {phrase("To be sent"), "warn"},
	api.DeliveryFailed:    {phrase("Given up"), "bad"},
	api.DeliveryDelivered: {phrase("Delivered"), "good"},
}

func (v *visit) deliveryQuery() api.DeliveryQuery {
	return api.DeliveryQuery{Paging: v.paging(), Status: api.DeliveryStatus(v.request.URL.Query().Get("status"))}
}

// deliveryListOf presents the answer to deliveryQuery, for the page at an address.
func (v *visit) deliveryListOf(
	address string,
	page api.Page[api.NoticeDelivery],
	total api.DeliveryTotal,
) deliveryList {
	asked := v.deliveryQuery()
	at := func(status api.DeliveryStatus, cursor string) string {
		query := url.Values{}
		if status != "" {
			query.Set("status", string(status))
		}
		if cursor != "" {
			query.Set("cursor", cursor)
		}
		if len(query) == 0 {
			return address
		}
		return address + "?" + query.Encode()
	}
	list := deliveryList{Total: total, Here: at(asked.Status, asked.Cursor), Live: !v.posted()}
	if asked.Cursor != "" {
		list.First = at(asked.Status, "")
	}
	if page.Next != "" {
		list.Next = at(asked.Status, page.Next)
	}
	list.Tabs = []deliveryTab{{address, phrase("All"), asked.Status == ""}}
	for _, status := range []api.DeliveryStatus{api.DeliveryPending, api.DeliveryFailed, api.DeliveryDelivered} {
		list.Tabs = append(list.Tabs, deliveryTab{at(status, ""), deliveryBadges[status].Label, asked.Status == status})
	}
	for _, d := range page.Items {
		list.Rows = append(list.Rows, deliveryRow{d, noticeNames[d.Type], deliveryBadges[d.Status]})
	}
	return list
}
