<?php

declare(strict_types=1);

namespace Tests\Bridge\Cures;

use Illuminate\Support\Str;
use PHPUnit\Framework\TestCase;
use Tests\Support\Testbed;

/** Each kind of finding has a test that stages its fault, follows its cure, and sees it go. */
final class EveryKindTest extends TestCase
{
    /** By file and test. */
    private const FOLLOWED = [
        'tests/bridge/Cures/BacklogCuresTest.php' => [
            'testThePrintedWorkerEndsEachFindingOfABacklog' => ['no_workers', 'long_wait', 'depth'],
            'testWhatHoldsTheWorkersIsUndoneAsPrinted' => ['paused', 'maintenance'],
        ],
        'tests/bridge/Cures/BatchesTest.php' => ['testAWorkerFinishesOneThatStoppedAfterTwoJobs' => ['stalled_batch']],
        'tests/bridge/Cures/FailuresTest.php' => [
            'testFindingsOfFailuresLeadToTheCauseAndGoOnceItIsMended' => ['failures', 'failure_rate', 'failing_class'],
        ],
        'tests/bridge/Cures/MonitorCuresTest.php' => [
            'testAMissingJobIsFoundWaitingAndGoesOnceItRuns' => ['missing_job'],
            'testQueuesWithoutTheirTableAreReadOnceItIsMade' => ['unreadable_queues'],
            'testWhatACacheWithoutItsTableHidesIsReadOnceItIsMade' => ['unread'],
            'testAStoreThatIsMisnamedIsNotTakenForOneThatIsDown' => ['store'],
            'testAMistypedConnectionIsSetAsPrinted' => ['configuration'],
            'testADamagedRecordOfAlertsIsMendedByTheNextCheckAndNoAlertIsRepeated' => ['alert_state'],
            'testCountingIsTurnedOnAsPrintedWhereverItWasTurnedOff' => ['counting_off'],
            'testNamingTheQueuesOfADriverThatCannotListThemCostsNoOtherItsThreshold' => ['incomplete_list'],
            'testABacklogWithNoAgeIsWatchedByItsDepth' => ['unmeasured_wait'],
            'testThePrintedEntryCoversEveryQueueAndLeavesTheOthersTheirOwn' => ['no_threshold'],
        ],
        'tests/e2e/Acting/LocksTest.php' => ['testAUniqueLockIsReleasedOnlyOnceItsJobIsGoneFromTheQueue' => [
            'left_lock',
        ]],
        'tests/e2e/Alerts/StaleFiguresTest.php' => ['testAFullStoreIsUnknownWithItsCauseAndOneAlert' => [
            'stale_figures',
        ]],
        'tests/e2e/Cures/ClassesTest.php' => [
            'testAClassThatLeaksBesideItsGarbageIsNamedUntilItIsMendedAndRestarted' => ['leak'],
            'testThePrintedKillEndsAJobPastItsTimeoutAndTheJobRunsAgain' => ['long_running'],
        ],
        'tests/e2e/Alerts/CalmTest.php' => [
            'testAJobThatOutlastsRetryAfterIsToldAtItsSecondStartAndGoesOnceThatIsRaised' => ['ran_twice'],
            'testAScheduledJobThatDidNotRunIsToldWithNoRuleAndGoesOnceItIsRunAsPrinted' => ['missed_schedule'],
        ],
        'crates/monitor/tests/judge/calm.rs' => [
            'a_spike_is_told_within_two_checks_and_ends_within_ten_minutes_wherever_in_a_step_it_lies' => ['spike'],
            'a_rule_with_a_name_that_is_nearly_one_in_use_is_pointed_out' => ['unmatched_rule'],
        ],
        'tests/e2e/Acting/WaitingTest.php' => ['testHeldJobsRaiseNoAlertAreInTheVerdictAndRunAfterThePrintedCure' => [
            'held',
        ]],
        'tests/e2e/Cures/FailuresTest.php' => ['testAPoisonJobEndsByEitherCure' => ['poison_job']],
        'tests/e2e/Cures/MonitorCuresTest.php' => [
            'testThePrintedWorkerIsHeardAtFirstAndAfterAllHaveStopped' => ['no_reports', 'no_live_worker'],
            'testJobsThatFellOverAreRunOnceByThePrintedWorkerAndTheFindingEndsAsPromised' => ['failed_over'],
            'testThePrintedScheduleRunsTheCheckAlsoInMaintenanceMode' => ['check_not_run', 'check_stopped'],
        ],
        'tests/e2e/Sight/UnseenWorkTest.php' => [
            'testTwoHostsOnTheDefaultStoreAreUnknownEverywhereUntilTheyShareOne' => ['unseen_work'],
        ],
        'crates/monitor/tests/judge/backlogs.rs' => [
            'workers_keep_restarting_only_if_one_follows_another' => ['restarting_workers'],
        ],
        'crates/monitor/tests/judge/emptied.rs' => [
            'an_emptied_store_claims_only_the_time_since_and_says_so_for_an_hour' => ['store_emptied'],
        ],
        'crates/monitor/tests/judge/queue_cures.rs' => [
            'a_host_whose_only_worker_is_killed_is_named_until_it_reports_again' => ['silent_host'],
        ],
        'crates/monitor/tests/judge/releases.rs' => [
            'a_slower_release_is_told_once_it_is_sure_and_only_a_faster_one_ends_that' => ['regression'],
        ],
        'crates/monitor/tests/judge/sight/cases.rs' => [
            'unseen_failures_stop_counting_after_ten_minutes_and_are_named_for_the_hour' => ['uncounted_failures'],
        ],
    ];

    public function testEachKindIsListedWithATestThatExists(): void
    {
        $read = static fn(string $file): string => file_get_contents(Testbed::root() . "/{$file}");
        $list = Str::betweenFirst($read('crates/monitor/src/judge/kinds.rs'), "\nkinds! {", '}');
        $kinds = array_map(Str::snake(...), Str::matchAll('/^ +([A-Z]\w+)/m', $list)->all());

        $listed = [];
        foreach (self::FOLLOWED as $file => $tests) {
            foreach ($tests as $test => $own) {
                $this->assertTrue(str_contains($read($file), " {$test}("), "{$file} has no {$test}.");
                array_push($listed, ...$own);
            }
        }

        $this->assertSame([], array_diff($kinds, $listed), 'These kinds have no test of their cure.');
        $this->assertSame([], array_diff($listed, $kinds), 'These kinds are gone.');
    }
}
