<?php

declare(strict_types=1);

namespace Tests\Dashboard;

use Tests\Support\Process;
use Tests\Support\Testbed;
use Tests\Support\TestCase;

final class DemoTest extends TestCase
{
    public function testItStartsHealthyThenShowsEveryOutcomeFillsThePagesAndLeavesNothingBehind(): void
    {
        $temporary = Testbed::folder();
        $demo = new Process([Testbed::root() . '/bin/demo'], env: [
            'TMPDIR' => $temporary,
            'DB_CONNECTION' => 'not-the-demos',
        ]);
        $this->eventually(
            static fn() => !$demo->isRunning() || str_contains($demo->output(), 'SendReceipt'),
            seconds: 900,
        );
        $this->assertSame(
            1,
            preg_match('~Dashboard: (http://127\.0\.0\.1:\d+)/queen~', $demo->output(), $address),
            $demo->text(),
        );

        $visitor = new Visitor($address[1]);
        $this->eventually(function () use ($visitor): void {
            $this->assertStringContainsString('CardDeclined', $visitor->get('/queen')->text('#failures'));
            $this->assertStringStartsWith('Healthy', $visitor->text('#verdict > p'));
        });
        $this->eventually(function () use ($visitor): void {
            $visitor->get('/queen/jobs');
            foreach (['Processed', 'Released', 'Retried', 'Timed out', 'Crashed', 'Failed'] as $outcome) {
                $this->assertNotEmpty(array_filter($visitor->texts("[data-label='{$outcome}']")), $outcome);
            }
            $this->assertStringContainsString('Out of memory', $visitor->get('/queen/failures')->text('#groups'));
            $this->assertNotEmpty($visitor->get('/queen/tags')->texts('#tagged tbody tr'));
            $this->assertCount(5, $visitor->get('/queen/workers')->texts('#workers tbody tr'));
            $this->assertCount(1, preg_grep('/v1\.4\.0.*Old release/', $visitor->texts('#workers tbody tr')));
            $this->assertStringContainsString('Release v1.5.0', $visitor->get('/queen')->body);
            $this->assertStringContainsString(
                'No worker serves database:mails',
                $visitor->get('/queen/alerts')->text('#open'),
            );
            $this->assertCount(1, $visitor->texts('#silences tbody tr'));
            $this->assertMatchesRegularExpression(
                '/Retry class "BookShipment".* Done /',
                $visitor->get('/queen/actions')->text('#actions'),
            );
            $this->assertNotEmpty($visitor->get('/queen/failed?class=BookShipment')->texts('#failed tbody tr'));
            $this->assertStringContainsString('spring catalogue', $visitor->get('/queen/batches')->text('#batches'));
            $this->assertStringContainsString(
                'called from App\Services\Warehouse::upload',
                implode($visitor->get('/queen/workers')->texts('#stacks')),
            );
            $this->assertMatchesRegularExpression(
                '/SendReceipt leaks 0\.\d+ MB a job/',
                $visitor->get('/queen?kind=all')->body,
            );
            $this->assertStringContainsString('UpdateSearchIndex is slower since release v1.5.0', $visitor->body);
            $this->assertStringContainsString(
                'SalesLedger::revenue',
                $visitor->get('/queen/jobs/class?name=App/Jobs/BuildSalesReport')->text('#profile'),
            );
        }, seconds: 300);

        $this->assertGreaterThan(4, count(self::processesIn($temporary)));
        $this->assertSame(0, $demo->stop()->exitCode);
        $this->eventually(fn() => $this->assertSame([], self::processesIn($temporary)), seconds: 10);
        $this->assertSame([], glob("{$temporary}/queen-monitor-demo*"));
    }

    private static function processesIn(string $folder): array
    {
        $folders = Process::run(['sh', '-c', 'readlink /proc/[0-9]*/cwd'])->output();

        return array_values(array_filter(explode("\n", $folders), static fn($own) => str_starts_with($own, $folder)));
    }
}
