<?php

declare(strict_types=1);

namespace Tests\Bridge\Acting;

use PHPUnit\Framework\Attributes\TestWith;
use Tests\Acting\FailedListTestCase;
use Tests\Bridge\Support\InOneProcess;
use Tests\Dashboard\Visitor;

final class FailedListTest extends FailedListTestCase
{
    use InOneProcess;

    public function testFiltersAreLiteralAndTakenAsPeopleTypeThem(): void
    {
        $this->assertFiltersAreLiteral($this->app());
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
