// Installed apart, with an earlier SDK: this data source calls checkSchemaInstallationPG, which 5.3.0 no longer has.
export { DBOS } from "@dbos-inc/dbos-sdk";
export { KnexDataSource } from "@dbos-inc/knex-datasource";
