<?php

declare(strict_types=1);

namespace Tests\Acting;

use PHPUnit\Framework\Attributes\TestWith;
use Random\Engine\Mt19937;
use Random\Randomizer;
use Tests\Dashboard\Visitor;
use Tests\Support\App;
use Tests\Support\Services;

/** An action takes the jobs that were meant, and no other. */
final class ChoosingTest extends ActingTestCase
{
    /** Real workers in two zones fail seeded jobs. Each action is set against the ledger, and against its own dry run. */
    #[TestWith([1, 'America/Los_Angeles', 'true'])]
    #[TestWith([2, 'Asia/Tokyo', 'false'])]
    public function testDrill(int $seed, string $zone, string $history): void
    {
        $dice = new Randomizer(new Mt19937($seed));
        $pick = static fn(array $choices): mixed => $choices[$dice->getInt(0, count($choices) - 1)];
        $app = $this->app(['QUEEN_MONITOR_HISTORY' => $history]);
        $app->write('config/app.php', '<?php return ["timezone" => env("ZONE", "UTC")];');
        $ledger = [];
        foreach ([$zone, 'UTC'] as $workersZone) {
            $statements = '';
            for ($left = 20; $left > 0; $left--) {
                $number = count($ledger) + 1;
                [$class, $queue] = [$pick(['Deliver', 'Refund']), $pick(['default', 'mail', 'mail-eu'])];
                $message = $pick(['Gateway answered 503', "Card declined for order {$number}503"]);
                $ledger[$number] = [$class, $queue, $message];
                $statements .= "{$class}::dispatch({$number}, '{$message}')->onQueue('{$queue}');";
            }
            self::failing($app->env(['ZONE' => $workersZone]), $statements, '--queue=default,mail,mail-eu');
        }
        $filters = [
            [
                '--class=Refund' => static fn($job) => $job[0] === 'Refund',
                '--class=Deliver' => static fn($job) => $job[0] === 'Deliver',
            ],
            [
                '--queue=*' => static fn() => true,
                '--queue=mail' => static fn($job) => $job[1] === 'mail',
                '--queue=database:mail*' => static fn($job) => $job[1] !== 'default',
            ],
            [
                '--message=503' => static fn($job) => $job[2] === 'Gateway answered 503',
                '--message=declined' => static fn($job) => $job[2] !== 'Gateway answered 503',
            ],
            [
                '--since=1h' => static fn() => true,
                '--since=30m' => static fn() => true,
                '--until=6h' => static fn() => false,
                '--until=1 month' => static fn() => false,
            ],
        ];

        [$retried, $taken] = [[], 0];
        for ($round = 0; $round < 8; $round++) {
            $options = array_map(static fn($kind) => $pick(array_keys($kind)), $filters);
            $tests = array_map(static fn($kind, $option) => $kind[$option], $filters, $options);
            $meant = array_filter($ledger, static fn($job) => array_all($tests, static fn($test) => $test($job)));
            $action = $pick(['retry', 'discard']);

            $preview = self::answer($app, "queen:{$action}", ...$options, ...['--dry-run']);
            self::answer($app, "queen:{$action}", ...$options, ...['--force']);

            $ledger = array_diff_key($ledger, $meant);
            $this->assertSame(array_keys($ledger), self::failedNumbers($app), "{$action} " . implode(' ', $options));
            $this->assertSame(count($meant), array_sum(array_column($preview['messages'], 'jobs')));
            [$retried, $taken] = [
                [...$retried, ...($action === 'retry' ? array_keys($meant) : [])],
                $taken + count($meant),
            ];
        }
        $this->assertGreaterThan(0, $taken);
        $this->assertEqualsCanonicalizing($retried, self::ran($app, '--queue=default,mail,mail-eu'));
    }

    public function testAGroupIsExactlyThatGroupOnAHostThatRanNoneOfIt(): void
    {
        $app = $this->app([...Services::storeEnv('redis'), 'QUEEN_MONITOR_PATH' => 'storage/worker']);
        $deploy = static fn(string $above) => $app->write('app/Jobs/Pay.php', <<<PHP
            <?php
            namespace App\Jobs;{$above}
            class Pay implements \Illuminate\Contracts\Queue\ShouldQueue {
                use \Illuminate\Foundation\Queue\Queueable;
                public function __construct(public int \$number) {}
                public function handle() {
                    if (\$this->number < 10) throw new \RuntimeException('Busy');
                    throw new \RuntimeException('Declined');
                }
            }
            PHP);
        $fail = static fn(string $numbers) => self::failing(
            $app,
            "array_map(App\Jobs\Pay::dispatch(...), [{$numbers}])",
        );
        $deploy('');
        $fail('1, 2, 3, 10, 11, 12');
        $deploy("\nuse Countable;");
        $fail('4, 13');
        $app->env(['QUEEN_JOB_METRICS' => 'false']);
        $fail('14');
        $app->env(['QUEEN_JOB_METRICS' => null, 'QUEEN_MONITOR_PATH' => 'storage/web']);
        $group = array_column($app->json('queen:failures')['groups'], 'id', 'message')['Busy'];

        $run = $app->artisan('queen:discard', "--group={$group}", '--force');

        $this->assertSame([[10, 11, 12, 13, 14], 1], [self::failedNumbers($app), $run->exitCode]);
        $this->assertSays($run->text(), 'Discarded 4 jobs', '1 job left out', 'no record here says which group');
    }

    public function testThePreviewShowsTheMessagesAndTheTimesAndOnlyItsJobsAreTaken(): void
    {
        $app = self::failing($this->app(), <<<'PHP'
            foreach ([4503, 17, 404] as $order) Deliver::dispatch($order, "Card declined for order {$order}");
            foreach ([503, 503, 401] as $at => $status) Deliver::dispatch($at, "Gateway answered {$status}");
            PHP);
        $app->run(
            'DB::table("failed_jobs")->update(["queue" => "https://sqs.eu-west-1.amazonaws.com/123456789012/mail"])',
        );
        $year = date('Y');

        $text = $app->artisan('queen:discard', '--queue=mail', '--since=1h', '--dry-run')->succeeded()->output();
        $visitor = (new Visitor($app->serve()))->get('/queen/failed/confirm?action=discard&queue=mail&since=1h');

        foreach ([$text, $visitor->text('#confirm')] as $preview) {
            $this->assertSays(
                $preview,
                'Card declined for order …',
                'answered 503',
                'answered 401',
                'UTC, on database:mail.',
            );
            $this->assertMatchesRegularExpression("/takes 6 jobs that failed (at|from) {$year}-/", $preview);
            $this->assertStringNotContainsString('123456789012', $preview);
        }
        $this->assertSame(['3', '2', '1'], $visitor->texts('#confirm [data-label=Jobs]'));
        $this->assertStringNotContainsString('123456789012', $app->artisan('queen:failed', '--json')->output());

        // One that was previewed goes, and one that was not takes its place in the filter.
        $app->run(<<<'PHP'
            $row = (array) DB::table('failed_jobs')->find(1);
            DB::table('failed_jobs')->delete(1);
            DB::table('failed_jobs')->insert(Arr::except($row, 'id'))
            PHP);
        $visitor->submit('#sweep');
        $this->eventually(fn() => $this->assertSame(
            ['done', 5],
            array_values(array_intersect_key(array_reverse($app->json('queen:audit')['actions'][0]), [
                'done' => 0,
                'state' => 0,
            ])),
        ));
        $this->assertSame([4503], self::failedNumbers($app));
    }

    #[TestWith(['array', 'storage/queen-monitor'])]
    #[TestWith(['database', 'storage/another-host'])]
    public function testADiscardLeavesWhatARunningRetryIsAboutToTake(string $cache, string $discardersFolder): void
    {
        $app = self::failing(self::outage($this->app(['CACHE_STORE' => $cache]), 60), 'Refund::dispatch(61)');
        $retry = $app->start('queen:retry', '--class=Deliver', '--force', '--per-second=0.2');
        $this->eventually(static fn() => self::failedCount($app) < 61);
        $app->env(['QUEEN_MONITOR_PATH' => $discardersFolder]);

        $result = self::answer($app, 'queen:discard', '--all', '--force');

        $this->assertSame(1, $result['discarded']);
        $this->assertSays($result['notes'][0], 'A retry that is running');
        $retry->stop();
        $left = self::failedCount($app);
        $this->assertSame([$left, 60], [
            $app->json('queen:discard', '--all', '--force')['discarded'],
            $left + count(self::ran($app)),
        ]);
    }

    public function testAFormActsOnceAndMeansWhatItShowed(): void
    {
        $app = self::outage($this->app(), 61);
        $app->write(
            'routes/web.php',
            '<?php Auth::setUser(new Illuminate\Auth\GenericUser(["id" => 7, "name" => "ada@example.com"]));',
        );
        $visitor = new Visitor($app->serve());
        $twice = static function (string $page, string $form, array $typed) use ($visitor): string {
            $first = clone $visitor->get($page);
            $visitor->submit($form, $typed);

            return $first->submit($form, $typed)->text('#flash');
        };
        $id = $app->json('queen:failed')['jobs'][0]['id'];

        $this->assertSame('Retried 1 job. The form was sent twice, and acted once.', $twice(
            "/queen/failures/job?id={$id}",
            '#retry-job',
            [],
        ));
        $this->assertSays($twice('/queen/alerts', 'form[action*="alerts/silence"]', [
            'class' => 'Deliver',
            'for' => '1h',
            'reason' => 'Known',
        ]), 'acted once');
        $this->assertCount(1, $app->json('queen:silence')['silences']);

        $visitor->get('/queen/failed?since=1h');
        $this->assertSame(
            200,
            $visitor->post(
                '/queen/failed/retry?since=1s&message=other',
                [
                    '_token' => $visitor->attribute('[name=_token]', 'value'),
                    'only' => $visitor->attribute('[name=only]', 'value'),
                ],
                Visitor::JSON,
            )->status,
            'The filter of the list narrowed the job that was chosen in it.',
        );

        $this->assertSays(
            $visitor->get('/queen/failed/confirm')->submit('#sweep', ['per_second' => '0,500'])->text('main'),
            'could be 500 or 0.5 a second',
            'Retry 59 failed jobs',
        );
        $this->assertSays($twice('/queen/failed/confirm', '#sweep', ['per_second' => '0,5']), 'acted once');
        $actions = $app->json('queen:audit')['actions'];
        $this->assertSame([[59, 1, 1], '[hidden] (user 7)'], [array_column($actions, 'matched'), $actions[0]['by']]);
        $visitor->get("/queen/actions/action?id={$actions[0]['id']}")->submit('#stop');
        $this->eventually(static fn() => $app->json('queen:audit')['actions'][0]['state'] === 'stopped');

        $this->assertSays(
            $visitor->get('/queen/queue?name=database:defualt')->submit('#pause-queue')->text('#flash'),
            'no such queue',
            'Did you mean database:default?',
        );
    }

    public function testARunThatIsKilledIsAuditedWithItsTrueCount(): void
    {
        $app = self::outage($this->app(), 249)
            ->write(
                'routes/console.php',
                '<?php Event::listen(Illuminate\Queue\Events\JobRetryRequested::class, function () { static $seen = 0; ++$seen === 56 && posix_kill(getmypid(), SIGKILL); });',
            );

        $this->assertSame(137, $app->artisan('queen:retry', '--all', '--force')->exitCode);

        $this->assertSays($app->artisan('queen:audit')->output(), '| 55 of 249 | interrupted');
        $this->assertSame(194, $app->json('queen:discard', '--all', '--force')['discarded']);
    }

    private static function failedNumbers(App $app): array
    {
        return $app->run(
            'return DB::table("failed_jobs")->pluck("payload")->map(fn ($payload) => unserialize(json_decode($payload)->data->command)->number)->sort()->values()',
        );
    }
}
