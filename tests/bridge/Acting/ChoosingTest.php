<?php

declare(strict_types=1);

namespace Tests\Bridge\Acting;

use PHPUnit\Framework\Attributes\TestWith;
use Random\Engine\Mt19937;
use Random\Randomizer;
use Tests\Acting\ActingTestCase;
use Tests\Bridge\Support\InOneProcess;
use Tests\Dashboard\Visitor;

/** An action takes the jobs that were meant, and no other. */
final class ChoosingTest extends ActingTestCase
{
    use InOneProcess;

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
}
