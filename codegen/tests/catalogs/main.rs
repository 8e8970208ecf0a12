//! Catalogs from their files to what is generated: findings, schemas and the export.

mod manual;
