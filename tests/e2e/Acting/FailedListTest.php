<?php

declare(strict_types=1);

namespace Tests\Acting;

use PHPUnit\Framework\Attributes\TestWith;
use Tests\Dashboard\Visitor;

final class FailedListTest extends ActingTestCase
{
    #[TestWith(['sqlite'])]
    #[TestWith(['postgres'])]
    #[TestWith(['mariadb'])]
    public function testFiltersAreLiteralAndTakenAsPeopleTypeThem(string $server): void
    {
        $app = self::failing($this->appOn($server), <<<'PHP'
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

    #[TestWith(['true'])]
    #[TestWith(['false'])]
    public function testEachIsLinkedToItsFailureGroupWithOrWithoutTheHistory(string $history): void
    {
        $app = self::failing($this->app([
            'QUEEN_MONITOR_HISTORY' => $history,
        ]), 'Deliver::dispatch(1); Deliver::dispatch(2, "Wrapped up"); Deliver::dispatch(3); Refund::dispatch(4)');
        $groups = $app->json('queen:failures')['groups'];
        $this->assertCount(3, $groups);

        foreach ($groups as $group) {
            $jobs = $app->json('queen:failed', "--group={$group['id']}")['jobs'];
            $this->assertEqualsCanonicalizing(array_column($group['samples'], 'job_id'), array_column($jobs, 'job_id'));
            $this->assertSame([$group['exception'], $group['message']], [$jobs[0]['exception'], $jobs[0]['message']]);
        }
    }

    public function testPagesCoverEveryJobOnce(): void
    {
        $app = self::outage($this->app(), 250);
        $app->run('DB::table("failed_jobs")->where("id", ">", 120)->increment("id", 1_000_000)');

        for ($ids = [], $page = ['next' => PHP_INT_MAX]; $page['next'] !== null;) {
            $page = $app->json('queen:failed', '--limit=100', '--message=carrier', "--before={$page['next']}");
            array_push($ids, ...array_column($page['jobs'], 'id'));
            $this->assertSame([250, true], [$page['matched'], $page['matched_is_exact']]);
        }
        $this->assertSame($app->run('return app("queue.failer")->ids()'), $ids);
    }

    public function testArgumentsAreReadWithoutBuildingAnObjectAndAreNeverStored(): void
    {
        $app = $this->app()->write('app/Trap.php', <<<'PHP'
            <?php
            namespace App;
            class Trap {
                private string $apiToken = 'plain-words';
                protected array $lines = ['street' => 'Via Roma <b>1</b>', 'mail' => 'ada@example.com', 'total' => 9.5];
                public function __wakeup() { touch(storage_path('built')); }
            }
            PHP);
        self::failing(
            $app,
            'Deliver::dispatch(7, extra: new App\Trap); Sealed::dispatch(8, extra: "for your eyes only")',
        );
        unlink("{$app->path}/storage/built");

        [$sealed, $open] = array_column($app->json('queen:failed', '--arguments')['jobs'], 'arguments');
        $this->assertSame(['lines' => [], 'closed_because' => 'This job is encrypted, and stays closed.'], $sealed);
        $this->assertSame(
            [
                [0, 'number',       '7'],
                [0, 'error',        '"Carrier is down"'],
                [0, 'extra',        'App\Trap'],
                [1, 'apiToken',     '[hidden]'],
                [1, 'lines',        'array of 3'],
                [2, 'street',       '"Via Roma <b>1</b>"'],
                [2, 'mail',         '"[hidden]"'],
                [2, 'total',        '9.5'],
                [0, 'milliseconds', '0'],
            ],
            array_map(array_values(...), $open['lines']),
        );

        $visitor = (new Visitor($app->serve()))->get('/queen/failed');
        $this->assertStringNotContainsString('Via Roma', $visitor->body);
        $visitor->get($visitor->attribute('#failed tbody tr:last-child a[href*=arguments]', 'href'));
        $this->assertSays($visitor->text('#arguments'), 'Via Roma <b>1</b>', 'apiToken[hidden]');
        $this->assertFileDoesNotExist("{$app->path}/storage/built");
        $this->assertKeptSecret($app, 'Via Roma', 'plain-words');
    }
}
