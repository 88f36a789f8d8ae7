<?php

declare(strict_types=1);

namespace Tests\Cures;

use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\TestWith;
use Random\Engine\Mt19937;
use Random\Randomizer;
use Tests\Acting\ActingTestCase;
use Tests\Counting\Jobs;
use Tests\Dashboard\Visitor;
use Tests\Metrics\Scrape;
use Tests\Support\App;

/** Several faults at once on real workers. What is said of each is held to the ledger, and to all else that is said of it. */
final class DrillTest extends ActingTestCase
{
    /** By fault: the cause of its queue and of its batch, the batch's state, and that of its worker. */
    private const TRUTH = [
        'unserved' => ['no_worker', 'stopped', null],
        'paused' => ['paused', 'stopped', 'idle'],
        'signalled' => ['paused', 'stopped', 'paused'],
        'hung' => ['stuck', 'stopped', 'long_job'],
        'none' => [null, 'finished', 'idle'],
    ];

    private const AS_JSON = ['Accept: application/json'];

    #[Group('release')]
    #[TestWith([1, 'sqlite'])]
    #[TestWith([2, 'redis'])]
    #[TestWith([3, 'postgres'])]
    public function testEachThingHasOneTrueStoryWhereverItIsTold(int $seed, string $server): void
    {
        $dice = new Randomizer(new Mt19937($seed));
        $app = $this->appOn($server, [
            'APP_ENV' => 'local',
            'QUEEN_WAIT_THRESHOLD' => 5,
            ...Scrape::ENV,
            'DB_QUEUE_RETRY_AFTER' => 900,
            'REDIS_QUEUE_RETRY_AFTER' => 900,
        ]);
        $answers = $this->failOften($app, $dice);
        $ledger = [];
        foreach ($dice->shuffleArray(array_keys(self::TRUTH)) as $number => $fault) {
            $ledger["q{$number}"] = $this->stage($app, "q{$number}", $fault, $dice->getInt(3, 9));
        }
        $visitor = new Visitor($site = $app->serve());

        $this->eventually(fn() => $this->assertQueues($app, $site, $ledger), 150);
        $this->eventually(fn() => $this->assertBatches($app, $visitor, $ledger), 150);
        $this->assertWorkers($app, $visitor, $ledger);
        $this->assertFailures($app, $visitor, $answers);
    }

    /** @return array<int, int> How often each status was answered. */
    private function failOften(App $app, Randomizer $dice): array
    {
        $class = Jobs::write(
            $app,
            'Notify',
            'throw new RuntimeException(vsprintf("Tenant %d answered %d", $this->with));',
        );
        $answers = [503 => $dice->getInt(8, 20), 401 => $dice->getInt(3, 7), 302 => 2];
        $pushes = [];
        foreach ($answers as $status => $times) {
            foreach (range(1, $times) as $tenant) {
                $pushes[] = "Queue::push(new {$class}([{$tenant}, {$status}]));";
            }
        }
        $app->run(implode('', $dice->shuffleArray($pushes)));
        $app->work()->succeeded();

        return $answers;
    }

    private function stage(App $app, string $queue, string $fault, int $jobs): array
    {
        $class = Jobs::write($app, 'Hangs', 'sleep(800);');
        if ($fault === 'paused') {
            $app->artisan('queue:pause', $app->run('return config("queue.default")') . ":{$queue}")->succeeded();
        } elseif ($fault === 'hung') {
            $app->run("Queue::pushOn('{$queue}', new {$class})");
        }
        $worker = $fault === 'unserved'
            ? null
            : $app->start('queue:work', "--queue={$queue}", '--timeout=850', '--sleep=1');
        if ($fault === 'signalled') {
            $state = static fn() => (
                array_column($app->json('queen:workers')['workers'], 'condition', 'pid')[$worker->pid]['state'] ?? null
            );
            $this->eventually(static fn() => $state() === 'idle');
            $worker->signal(SIGUSR2);
            $this->eventually(static fn() => $state() === 'paused');
        }
        $batch = self::with(
            $app,
            "return Bus::batch(array_map(fn (\$n) => new Deliver(\$n, null), range(1, {$jobs})))->onQueue('{$queue}')->dispatch()->id",
        );

        return [
            'fault' => $fault,
            'waiting' => $fault === 'none' ? 0 : $jobs,
            'pid' => $worker?->pid,
            'batch' => $batch,
        ];
    }

    private function assertQueues(App $app, string $site, array $ledger): void
    {
        $visitor = new Visitor($site);
        $status = self::answer($app, 'queen:status');
        $listed = array_column($status['queues'], null, 'queue');
        foreach ($ledger as $queue => ['fault' => $fault, 'waiting' => $waiting]) {
            $this->assertSame(
                [self::TRUTH[$fault][0], $waiting],
                [$listed[$queue]['condition']['cause'], $listed[$queue]['pending']],
                $fault,
            );
        }

        $app->artisan('queen:check');
        $metrics = (new Scrape($site))->body;
        $lists = [$app->json('queen:queues'), $visitor->get('/queen', self::AS_JSON)->json()];
        $incidents = $app->json('queen:alerts')['open'];
        foreach ($ledger as $queue => ['fault' => $fault]) {
            $condition = $listed[$queue]['condition'];
            $backlog = $app->json('queen:backlog', $queue);
            $this->assertOneStory($condition, [
                ...array_map(static fn($list) => array_column($list['queues'], 'condition', 'queue')[$queue], $lists),
                $backlog['condition'],
                $visitor->get("/queen/queue?name={$queue}", self::AS_JSON)->json()['condition'],
            ]);
            $this->assertStringContainsString(
                "queue=\"{$queue}\",state=\"{$condition['state']}\",cause=\"{$condition['cause']}\"} 1",
                $metrics,
            );
            $isOfIt = static fn($finding) => str_ends_with($finding['subject'], ":{$queue}");
            $told = array_filter([...$status['findings'], ...$incidents], $isOfIt);
            $this->assertSame(
                $fault === 'none' ? [] : [$condition['cure']],
                array_values(array_unique(array_column($told, 'cure'))),
                $fault,
            );
            if ($fault !== 'none') {
                $this->assertNull($backlog['drain_seconds'], $fault);
            }
        }
    }

    private function assertBatches(App $app, Visitor $visitor, array $ledger): void
    {
        $batches = array_column($app->json('queen:batches')['batches'], null, 'id');
        $listed = array_column($visitor->get('/queen/batches', self::AS_JSON)->json()['batches'], 'condition', 'id');
        foreach ($ledger as ['fault' => $fault, 'waiting' => $waiting, 'batch' => $id]) {
            $batch = $batches[$id];
            $this->assertSame(
                [...array_slice(self::TRUTH[$fault], 0, 2), $waiting, null],
                [
                    $batch['condition']['cause'],
                    $batch['state'],
                    $batch['jobs']['waiting'] ?? 0,
                    $batch['seconds_left'],
                ],
                $fault,
            );
            $this->assertOneStory($batch['condition'], [
                $listed[$id],
                $visitor->get("/queen/batches/batch?id={$id}", self::AS_JSON)->json()['batch']['condition'],
            ]);
        }
    }

    private function assertWorkers(App $app, Visitor $visitor, array $ledger): void
    {
        $workers = array_column($app->json('queen:workers')['workers'], null, 'pid');
        $shown = array_column($visitor->get('/queen/workers', self::AS_JSON)->json()['workers'], 'condition', 'pid');
        $served = array_filter($ledger, static fn($line) => $line['pid'] !== null);
        $this->assertEqualsCanonicalizing(array_column($served, 'pid'), array_keys($workers));
        foreach ($served as ['fault' => $fault, 'pid' => $pid]) {
            $this->assertSame(self::TRUTH[$fault][2], $workers[$pid]['condition']['state'], $fault);
            $this->assertOneStory($workers[$pid]['condition'], [$shown[$pid]]);
        }
    }

    private function assertFailures(App $app, Visitor $visitor, array $answers): void
    {
        $messages = array_map(static fn($status) => "Tenant … answered {$status}", array_keys($answers));
        foreach ([$app->json('queen:failures'), $visitor->get('/queen/failures', self::AS_JSON)->json()] as $report) {
            [$group] = $report['groups'];
            $this->assertSame(array_combine($messages, $answers), array_column($group['messages'], 'count', 'message'));
        }

        $findings = array_column(self::answer($app, 'queen:status')['findings'], null, 'id');
        $finding = $findings[array_column($findings, 'part_of', 'kind')['failures']];
        $this->assertStringContainsString(array_sum($answers) . " x {$finding['class']}", $finding['message']);
        $condition = array_column($app->json('queen:jobs')['classes'], 'condition', 'class')[$finding['class']];
        $this->assertSame(['failing', $finding['cure']], [$condition['state'], $condition['cure']]);
        $page = $visitor->get('/queen/jobs/class?name=' . urlencode($finding['class']), self::AS_JSON)->json();
        $this->assertOneStory($condition, [$page['condition']]);
    }

    /** Messages are left out, since they hold ages. */
    private function assertOneStory(array $condition, array $others): void
    {
        foreach ($others as $other) {
            $this->assertSame([...$condition, 'message' => null], [...$other, 'message' => null]);
        }
    }
}
