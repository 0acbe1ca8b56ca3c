# Two branches side by side: a worker reserves stock while the order waits for
# the message "paid". Either can end the order: by an error, or by a timeout.
id: order
name: Customer order
inputs:
  - {name: item, label: Item, type: string, required: true}
  - {name: quantity, label: Quantity, type: integer, min: 1, default: 1}
nodes:
  - {id: start, type: start, name: Ordered, split: and}
  - id: reserve
    type: service
    name: Reserve stock
    job: reserve-stock
    inputs: {item: item, quantity: quantity}
    backoff: 10s
  - {id: sold-out, type: error, name: Sold out, attachedTo: reserve, error: OUT_OF_STOCK}
  - {id: payment, type: message, name: Await payment, message: paid}
  - {id: unpaid, type: timer, name: Unpaid for 3 days, attachedTo: payment, after: 72h}
  - id: ship
    type: task
    name: Pack and ship
    join: and
    candidate: {groupIds: [warehouse]}
    form:
      fields:
        - {name: tracking, label: Tracking number, type: string, required: true}
  - {id: end, type: end, name: Shipped}
  - {id: dropped, type: end, name: Dropped, terminate: true}
lines:
  - {from: start, to: reserve}
  - {from: start, to: payment}
  - {from: reserve, to: ship}
  - {from: payment, to: ship}
  - {from: ship, to: end}
  - {from: sold-out, to: dropped}
  - {from: unpaid, to: dropped}
