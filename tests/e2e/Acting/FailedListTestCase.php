<?php

declare(strict_types=1);

namespace Tests\Acting;

use Tests\Support\App;

abstract class FailedListTestCase extends ActingTestCase
{
    protected function assertFiltersAreLiteral(App $app): void
    {
        self::failing($app, <<<'PHP'
            Deliver::dispatch(1, 'Only 50% of it_went');
            Deliver::dispatch(2, 'Only 50x of it went', str_repeat('"é\\', 9000))->onQueue('mail');
            Refund::dispatch(3, "Wrapped ÉCHEC in C:\\tmp\nfor \"O'Neil\"");
            Refund::dispatch(4, 'Refused with password=hunter2-swordfish');
            PHP, '--queue=default,mail');
        $ids = array_reverse(array_column($app->json('queen:failed')['jobs'], 'id'));
        $this->assertCount(4, $ids);
        // The second was on the queue that the worker took last.
        $numbers = array_combine($ids, [1, 3, 4, 2]);

        foreach ([
            '--class=Refund' => [4, 3],
            '--class=app/Acting/Refund.php' => [4, 3],
            '--class=\App\Acting\Deliver::class' => [2, 1],
            '--class=AppActingRefund' => [4, 3],
            '--class= deliver ' => [2, 1],
            '--class=Deli' => [],
            '--class=%' => [],
            '--message=50% of it_' => [1],
            '--message=%' => [1],
            '--message=échec in c:\tmp for "o\'neil"' => [3],
            '--message=LogicException' => [3],
            '--message=Stack trace' => [],
            '--message=password=[hidden]' => [4],
            '--message=hunter2' => [],
            '--queue=mail' => [2],
            '--queue=database:default' => [4, 3, 1],
            '--since=1h' => [2, 4, 3, 1],
            '--until=1h' => [],
            strtoupper(" {$ids[0]},{$ids[1]} ") => [3, 1],
        ] as $filter => $expected) {
            $found = array_column($app->json('queen:failed', $filter)['jobs'], 'id');
            $this->assertSame($expected, array_map(static fn($id) => $numbers[$id], $found), $filter);
        }
        $this->assertSays(
            $app->artisan('queen:failed', '--class=Nothing')->output(),
            'No failed job matches class "Nothing".',
        );
        $this->assertStringNotContainsString('hunter2', $app->artisan('queen:failed')->output());
    }
}
