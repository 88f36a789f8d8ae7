<?php

declare(strict_types=1);

// Laravel's defaults, with SQLite set up for several workers at once, and a second database if one is named.
return [
    'connections' => [
        'sqlite' => [
            'driver' => 'sqlite',
            'database' => env('DB_DATABASE', database_path('database.sqlite')),
            'prefix' => '',
            'busy_timeout' => 30_000,
            'journal_mode' => 'wal',
            'synchronous' => 'off',
            'transaction_mode' => 'IMMEDIATE',
        ],
        ...(env('SHARED_DB_URL') === null ? [] : ['shared' => ['url' => env('SHARED_DB_URL')]]),
    ],
];
