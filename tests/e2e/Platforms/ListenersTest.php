<?php

declare(strict_types=1);

namespace Tests\Platforms;

use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\TestWith;
use Tests\Support\Process;
use Tests\Support\Testbed;
use Tests\Support\TestCase;

/** The native listeners read PHP's memory, whose layout differs from one build to the next. */
final class ListenersTest extends TestCase
{
    public function testJobsAreReadFromTheirPropertiesWhereThatIsProven(): void
    {
        $this->assertListenersWork([PHP_BINARY], []);
    }

    #[Group('release')]
    #[TestWith(['8.2']), TestWith(['8.4']), TestWith(['8.5']), TestWith(['8.4-zts'])]
    public function testOnEachPhpWithNoInvalidAccess(string $version): void
    {
        // Valgrind cannot check a program under the stripped loader that our PHP 8.4 comes with.
        $valgrind = $version === '8.4' ? [] : ['valgrind', '--quiet', '--error-exitcode=99', '--undef-value-errors=no'];

        $this->assertListenersWork([...$valgrind, ...Testbed::php($version)], ['USE_ZEND_ALLOC' => '0']);
    }

    private function assertListenersWork(array $php, array $env): void
    {
        $run = static fn(string ...$arguments) => Process::run(
            [
                ...$php,
                '-d',
                'display_errors=stderr',
                __DIR__ . '/scripts/listeners.php',
                Testbed::folder(),
                ...$arguments,
            ],
            env: $env,
            seconds: 300,
        );
        $each = ['processed' => 3, 'released' => 1, 'failed' => 1, 'skipped' => 1];
        foreach (['usual' => 'q', 'renamed' => 'q', 'reinterpreted' => 'real-q'] as $layout => $queue) {
            $this->assertEquals(
                [
                    'asked' => ['Redis' => $layout !== 'usual', 'Database' => $layout !== 'usual', 'Subclass' => true],
                    'fiber' => 3,
                    'faults' => ['no body'],
                    'classes' => [
                        'Redis' => $each,
                        'Database' => $each,
                        'Subclass' => $each,
                        'Fiber' => ['timed_out' => 1],
                    ],
                    'queues' => [$queue],
                    // The database driver's own deletion is not the job's.
                    'queries' => [1.67, 1],
                    'stamps' => [['left' => 7], ['left' => 3]],
                ],
                json_decode($run($layout)->succeeded()->output(), true),
                $layout,
            );
        }
        foreach ([
            'exit in job' => 3,
            'exit in getter' => 3,
            'fatal in job' => 255,
            'fatal in getter' => 255,
        ] as $death => $code) {
            $died = $run('usual', $death);
            $this->assertSame([$code, 'true'], [$died->exitCode, $died->output()], "{$death}: {$died->errors()}");
        }
    }
}
