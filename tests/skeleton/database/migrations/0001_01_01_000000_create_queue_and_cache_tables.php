<?php

declare(strict_types=1);

use Illuminate\Database\Migrations\Migration;
use Illuminate\Support\Facades\DB;

return new class extends Migration {
    private const TABLES = [
        'jobs' => 'id {serial}, queue varchar(255) not null, payload text not null, attempts integer not null,
            reserved_at integer, available_at integer not null, created_at integer not null',
        'failed_jobs' => 'id {serial}, uuid varchar(255) not null unique, connection text not null,
            queue text not null, payload text not null, exception text not null,
            failed_at {time} not null default current_timestamp',
        'job_batches' => 'id varchar(255) primary key, name text not null, total_jobs integer not null,
            pending_jobs integer not null, failed_jobs integer not null, failed_job_ids text not null, options text,
            cancelled_at integer, created_at integer not null, finished_at integer',
        'cache' => '{key} varchar(255) primary key, value text not null, expiration integer not null',
        'cache_locks' => '{key} varchar(255) primary key, owner text not null, expiration integer not null',
    ];

    public function up(): void
    {
        $words = array_combine(['{serial}', '{time}', '{key}'], match (DB::getDriverName()) {
            'sqlite' => ['integer primary key autoincrement', 'datetime', '"key"'],
            'pgsql' => ['bigserial primary key', 'timestamp(0)', '"key"'],
            default => ['serial', 'timestamp', '`key`'],
        });
        foreach (self::TABLES as $table => $columns) {
            DB::statement(strtr("create table {$table} ({$columns})", $words));
        }
        DB::statement('create index jobs_queue_index on jobs (queue)');
    }
};
