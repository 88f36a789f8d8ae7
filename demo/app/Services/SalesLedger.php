<?php

declare(strict_types=1);

namespace App\Services;

use Illuminate\Support\Facades\DB;

final class SalesLedger
{
    /** One slow query. */
    public function revenue(): int
    {
        return (int) DB::scalar(
            'with recursive sales(id) as (select 1 union all select id + 1 from sales where id < 1500000) select sum(id % 97) from sales',
        );
    }

    /** One quick query, which the report runs for each customer. */
    public function noteOn(int $customer): mixed
    {
        return DB::table('cache')->where('key', "customer:{$customer}")->value('value');
    }
}
