CREATE TABLE `campaigns` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`name` text NOT NULL,
	`kind` text NOT NULL,
	`status` text NOT NULL,
	`reason` text,
	`phase` text,
	`created_at` text NOT NULL,
	`settings` text NOT NULL,
	`surveys` text NOT NULL,
	`candidates` text NOT NULL,
	`notes` text NOT NULL,
	`comparison` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `campaigns_name_unique` ON `campaigns` (`name`);--> statement-breakpoint
CREATE TABLE `replies` (
	`campaign` integer NOT NULL,
	`key` text NOT NULL,
	`trial` text NOT NULL,
	`phase` text NOT NULL,
	`input_tokens` integer,
	`output_tokens` integer,
	`packed` blob NOT NULL,
	FOREIGN KEY (`campaign`) REFERENCES `campaigns`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `replies_by_key` ON `replies` (`campaign`,`key`);--> statement-breakpoint
CREATE TABLE `trials` (
	`campaign` integer NOT NULL,
	`key` text NOT NULL,
	`phase` text NOT NULL,
	`label` text NOT NULL,
	`task` text NOT NULL,
	`plan` text NOT NULL,
	`temperature` real NOT NULL,
	`idx` integer NOT NULL,
	`fired` text NOT NULL,
	`all_fired` integer NOT NULL,
	`checks` text NOT NULL,
	`repeats` integer NOT NULL,
	`error` text,
	`shared_replies` integer NOT NULL,
	`calls_spent` integer NOT NULL,
	`packed` blob NOT NULL,
	FOREIGN KEY (`campaign`) REFERENCES `campaigns`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `trials_by_key` ON `trials` (`campaign`,`key`);