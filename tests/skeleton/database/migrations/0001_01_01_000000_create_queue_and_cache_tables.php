<?php

declare(strict_types=1);

use Illuminate\Database\Migrations\Migration;
use Illuminate\Support\Facades\DB;

return new class extends Migration {
    private const TABLES = [
        'jobs' => 'id integer primary key autoincrement, queue text not null, payload text not null,
            attempts integer not null, reserved_at integer, available_at integer not null, created_at integer not null',
        'failed_jobs' => 'id integer primary key autoincrement, uuid text not null unique, connection text not null,
            queue text not null, payload text not null, exception text not null,
            failed_at datetime not null default current_timestamp',
        'job_batches' => 'id text primary key, name text not null, total_jobs integer not null,
            pending_jobs integer not null, failed_jobs integer not null, failed_job_ids text not null, options text,
            cancelled_at integer, created_at integer not null, finished_at integer',
        'cache' => '"key" text primary key, value text not null, expiration integer not null',
        'cache_locks' => '"key" text primary key, owner text not null, expiration integer not null',
    ];

    public function up(): void
    {
        foreach (self::TABLES as $table => $columns) {
            DB::statement("create table {$table} ({$columns})");
        }
        DB::statement('create index jobs_queue_index on jobs (queue)');
    }
};
