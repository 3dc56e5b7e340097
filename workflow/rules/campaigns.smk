rule campaign:
    """The output is only a receipt. The campaign's own folder lies beside it, out of Snakemake's reach."""
    input:
        campaign_needs,
    output:
        f"{CAMPAIGN}/status",
    log:
        "results/logs/campaigns/{campaign}.log",
    priority: lambda wildcards: plan().priority(wildcards.campaign)
    conda:
        CONDA_ENVIRONMENT
    threads: lambda wildcards: design(wildcards).np
    params:
        design=design,
        config=CONFIG,
        retry=lambda wildcards: Attempts(design(wildcards).folder).runs_given_up,
    script:
        "../scripts/run_campaign.py"


for study in (*CONFIG.studies, CLAIMS):

    rule:
        name:
            study
        input:
            study_outputs,


onstart:
    # With a rate limit, each finished job adds a timer that looks at all waiting jobs once a second. That soon
    # starves the campaigns of CPU. No option lifts the default limit; a user's tighter one stays.
    limit = workflow.scheduler.job_rate_limiter
    if limit and limit.max_jobs >= 100 * limit.timespan:
        workflow.scheduler.job_rate_limiter = None


onsuccess:
    if plan.cache_info().currsize and (failed := plan().failed()):
        logger.warning(
            f"{len(failed)} campaigns failed, such as {failed[0]}. The report gives the reasons. "
            "Run the same command to try them again."
        )
