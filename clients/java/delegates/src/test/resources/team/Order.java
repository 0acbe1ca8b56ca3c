package team;

import java.io.Serializable;
import java.math.BigDecimal;

public class Order implements Serializable {
  private static final long serialVersionUID = 1L;

  private String item;
  private BigDecimal price;

  public String getItem() {
    return item;
  }

  public void setItem(String item) {
    this.item = item;
  }

  public BigDecimal getPrice() {
    return price;
  }

  public void setPrice(BigDecimal price) {
    this.price = price;
  }
}
