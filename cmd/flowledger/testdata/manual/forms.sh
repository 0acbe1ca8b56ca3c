office
